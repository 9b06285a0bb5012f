// When a click opens or closes a dialog, the second half of a double click lands on something else.

const openDialog = () => document.querySelector("dialog[open]");
let openAtFirstClick = openDialog();

addEventListener(
  "click",
  (event) => {
    if (event.detail === 1) openAtFirstClick = openDialog();
    if (event.detail < 2 || openDialog() === openAtFirstClick) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  },
  { capture: true },
);
