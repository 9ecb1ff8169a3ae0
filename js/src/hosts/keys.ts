/** Which keys a view keeps from the notebook around it, where "d d" would delete the cell. */

const EDITING_KEY = /^(Arrow.+|Page.+|Home|End|Backspace|Delete|Insert|Enter)$/;
const EDITING_LETTER = /^[acvxyz]$/i;

/** The host gets its shortcuts, such as Ctrl+S, but for those that also edit text. */
function isForHost({ key, ctrlKey, metaKey, altKey }: KeyboardEvent): boolean {
  if (/^(Escape|F\d+)$/.test(key)) return true;
  if (EDITING_KEY.test(key)) return false;
  // On a Mac, VS Code turns off the browser's copy, paste and undo, and does them on hearing the key.
  if (metaKey) return true;
  // Ctrl with Alt is AltGr, which types a character.
  return ctrlKey && !altKey && !EDITING_LETTER.test(key);
}

/** JupyterLab may hear a key before the view does, and passes over only a target with this mark. */
function markForJupyterLab(event: KeyboardEvent): void {
  const { target } = event;
  if (target instanceof Element && target.closest("[data-fw-holder]")) {
    target.toggleAttribute("data-lm-suppress-shortcuts", !isForHost(event));
  }
}

export function keepKeys(holder: HTMLElement, closed: AbortSignal): void {
  // A click on plain words then focuses the holder. VS Code would focus the first control instead.
  holder.tabIndex = -1;
  // VS Code acts on every key that reaches its frame, even one that a control has handled.
  const keep = (event: KeyboardEvent) => {
    if (!isForHost(event)) event.stopPropagation();
  };
  holder.addEventListener("keydown", keep, { signal: closed });
  addEventListener("keydown", markForJupyterLab, { capture: true });
}
