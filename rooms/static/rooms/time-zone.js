// Tells the server the reader's time zone, for the times that it words itself.

import { sitePath } from "./paths.js";

const { timeZone } = new Intl.DateTimeFormat().resolvedOptions();
const cookie = `gamesite_time_zone=${timeZone}`;
const isKnown = () => document.cookie.split("; ").includes(cookie);

if (!isKnown()) {
  document.cookie = `${cookie}; Path=${sitePath("/")}; SameSite=Lax`;
  // The admin's forms hold times, which must be read in the zone that they were shown in.
  const shown = document.querySelector("meta[name=time-zone]")?.getAttribute("content");
  if (shown && shown !== timeZone && isKnown()) location.reload();
}
