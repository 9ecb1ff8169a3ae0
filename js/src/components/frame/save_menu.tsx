/** Saving a file: as a download, or through Python where the host blocks downloads. */

import { signal } from "@preact/signals";
import { useState } from "preact/hooks";
import { useSurroundings } from "../../store/context.ts";
import { messageOf } from "../../store/kernel.ts";
import { Check } from "../controls/basic.tsx";

export interface Offer {
  label: string;
  file: string;
  /** Called once the file is on its way. */
  onSaved?(): void;
  make(): string | Blob | Promise<string | Blob>;
}

const throughPython = signal(globalThis.location?.protocol === "vscode-webview:");

export function download(file: string, blob: Blob): void {
  const href = URL.createObjectURL(blob);
  Object.assign(document.createElement("a"), { href, download: file }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

function base64(blob: Blob): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split(",")[1]);
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(blob);
  });
}

// Jupyter's server drops larger messages without a word.
const MOST_BYTES = 7_000_000;

export function SaveMenu({ offers }: { offers: Offer[] }) {
  const kernel = useSurroundings().store?.kernel;
  const [status, setStatus] = useState("");
  const save = async ({ file, make, onSaved }: Offer) => {
    setStatus("Saving…");
    try {
      const blob = new Blob([await make()]);
      if (kernel && throughPython.value) {
        if (blob.size > MOST_BYTES) throw new Error("the file is too large to send to Python.");
        const { path } = await kernel.request("save", { file, content: await base64(blob) });
        setStatus(`Saved as ${path}.`);
      } else {
        download(file, blob);
        setStatus(kernel ? "If no download began, tick the box and try again." : "");
      }
      onSaved?.();
    } catch (error) {
      setStatus(`Not saved: ${messageOf(error)}`);
    }
  };
  return (
    <div class="fw-row fw-save">
      {offers.map((offer) => (
        <button type="button" key={offer.file} onClick={() => save(offer)}>{offer.label}</button>
      ))}
      {kernel && (
        <Check
          label="Save in Python's folder"
          value={throughPython.value}
          onChange={(value) => throughPython.value = value}
        />
      )}
      <small role="status">{status}</small>
    </div>
  );
}
