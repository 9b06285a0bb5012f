// A page whose scripts did not arrive would never follow the party again, so it loads once more.
// This is no module, since it must be listening before any of them fails.

{
  const RETRY_MS = 2000;
  const [navigation] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
  // Only once, since something may be blocking a script for good.
  let mayReload = navigation?.type !== "reload";

  /** @param {string} url */
  const reloadWhenServed = async (url) => {
    const response = await fetch(url, { method: "HEAD", cache: "no-store" }).catch(() => null);
    if (response && response.status < 500) location.reload();
    else setTimeout(reloadWhenServed, RETRY_MS, url);
  };

  /** @param {Event} event */
  const onError = ({ target }) => {
    if (!mayReload || !(target instanceof HTMLScriptElement)) return;
    mayReload = false;
    reloadWhenServed(target.src);
  };
  addEventListener("error", onError, true);
}
