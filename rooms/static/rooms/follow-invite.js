// Posts an invite link's code. The join page has this inline, so that its files load meanwhile and not before.

if (location.hash) {
  const { hash, pathname } = location;
  const token = document.querySelector("meta[name=csrf-token]")?.getAttribute("content") ?? "";
  // Going back must not post it again.
  history.replaceState(null, "", pathname);
  const loaded = new Promise((resolve) => addEventListener("DOMContentLoaded", resolve));
  const field = loaded.then(() => /** @type {HTMLInputElement} */ (document.getElementById("code")));
  field.then((input) => (input.value = hash.slice(1)));

  /** @param {string} textContent */
  const showError = async (textContent) => {
    const [input, error] = [await field, document.createElement("p")];
    error.setAttribute("role", "alert");
    input.form?.append(Object.assign(error, { id: "code-error", className: "error", textContent }));
    input.setAttribute("aria-invalid", "true");
    input.setAttribute("aria-describedby", error.id);
  };

  const headers = { Accept: "application/json", "X-CSRFToken": token };
  fetch(pathname, { method: "POST", headers, body: new URLSearchParams({ code: hash.slice(1) }) })
    .then((response) => response.json())
    .then(({ url, message }) => (url ? location.replace(url) : showError(message)))
    // With the code back in the address, site.js sends the form.
    .catch(() => location.replace(hash));
}
