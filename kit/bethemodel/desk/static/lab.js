// How to reach the Jupyter server that served this page, if one did.

/** Return the path under which Jupyter is served, or undefined in another host, such as an editor. */
export function jupyterBaseUrl() {
  return JSON.parse(document.getElementById("jupyter-config-data")?.textContent ?? "{}").baseUrl;
}

/** Return the header that Jupyter's proxy wants with a POST. */
export function xsrfHeader() {
  const cookie = document.cookie.match(/(?:^|; )_xsrf=(?<value>[^;]*)/);
  return cookie ? { "X-XSRFToken": cookie.groups.value } : {};
}
