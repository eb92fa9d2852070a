// Every screen works without this file. It adds copying, progress and the sign of life that keeps the daemon.

const { root, pulse } = document.body.dataset;
const refreshMilliseconds = 1000;

/**
 * Copies the text that a button names, and then sends the button's form if it has one.
 * @param {HTMLButtonElement} button
 */
async function copy(button) {
  const label = button.textContent;
  try {
    await navigator.clipboard.writeText(document.getElementById(button.dataset.copy ?? "")?.textContent ?? "");
    button.textContent = "Copied";
    if (button.type === "submit") button.form?.requestSubmit(button);
  } catch {
    button.textContent = "The browser refused to copy";
  }
  setTimeout(() => button.replaceChildren(label ?? ""), 2000);
}

/** Replaces the part marked data-live until the server no longer marks it. */
async function refresh() {
  const live = document.querySelector("[data-live]");
  if (!live) return;
  if (!document.hidden && !live.matches(":focus-within")) {
    const response = await fetch(location.href);
    const fresh = new DOMParser().parseFromString(await response.text(), "text/html").getElementById(live.id);
    live.toggleAttribute("data-live", fresh?.hasAttribute("data-live") ?? false);
    live.replaceChildren(...(fresh?.childNodes ?? []));
  }
  setTimeout(() => refresh().catch(beat), refreshMilliseconds);
}

/** Tells the daemon that the page is open, and the user when the daemon has gone. */
async function beat() {
  const response = await fetch(`${root}/pulse`).catch(() => undefined);
  document.getElementById("gone")?.toggleAttribute("hidden", response?.ok ?? false);
}

document.addEventListener("click", (event) => {
  if (event.target instanceof HTMLButtonElement && event.target.dataset.copy) {
    event.preventDefault();
    copy(event.target);
  }
});

// A button that waits for a model says so, and takes no second click.
document.addEventListener("submit", (event) => {
  const button = event.submitter;
  if (!button?.dataset.slow) return;
  if (button.ariaBusy) event.preventDefault();
  button.ariaBusy = "true";
  button.textContent = button.dataset.slow;
});

// The browser may bring back a page as it was left: with a busy button, or with something since forgotten.
window.addEventListener("pageshow", (event) => {
  if (event.persisted) location.reload();
});

document.addEventListener("keydown", (event) => {
  const search = document.querySelector("input[type=search]");
  if (event.key === "/" && search instanceof HTMLElement && !document.activeElement?.matches("input, textarea, select")) {
    event.preventDefault();
    search.focus();
  }
});

setInterval(beat, Number(pulse));
setTimeout(() => refresh().catch(beat), refreshMilliseconds);
