"""Gets a page's styles, scripts and pictures to the browser in few requests, and only once."""
