// The one error of the pages and the library.

const TEMPORARY = /^(come_back|too_(slow|fast|big|many_sockets)|site_full|offline|unavailable|server_error)$/;

export class GamesiteError extends Error {
  name = "GamesiteError";

  /**
   * @param {string} code
   * @param {string} message
   */
  constructor(code, message) {
    super(message);
    this.code = code;
  }
}

export const offline = () => new GamesiteError("offline", "The game’s server could not be reached.");

/** @param {GamesiteError} error */
export const isTemporary = (error) => TEMPORARY.test(error.code);
