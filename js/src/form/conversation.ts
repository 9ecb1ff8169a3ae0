/** The page's side of a form. Python holds the answers, and replies to each with the whole form. */

import { signal } from "@preact/signals";
import type { FormQuestion, FormState, Requests } from "@python/types.ts";
import { MOST_MEGABYTES, PIECE_BYTES, TOO_LARGE } from "@python/widgets/form/dropped_file.ts";
import { type Arguments, type Kernel, messageOf, type RequestName } from "../store/kernel.ts";

type FormRequest = {
  [Name in RequestName]: Requests[Name]["reply"] extends FormState ? Name : never;
}[RequestName];

export class Conversation {
  readonly form = signal<FormState | undefined>(undefined);
  readonly error = signal("");
  /** How many requests have no reply yet. */
  readonly waiting = signal(0);

  constructor(readonly kernel: Kernel) {}

  ask<Name extends FormRequest>(name: Name, given: Arguments<Name>): Promise<void> {
    return this.#expect(() => this.kernel.request(name, given) as Promise<FormState>);
  }

  /** The control shows the reply at once, though a large file may keep Python a while. */
  answer({ name }: FormQuestion, reply: string[]): void {
    const form = this.form.value;
    if (form?.interview) {
      const replied = (questions: FormQuestion[]) =>
        questions.map((each) => each.name === name ? { ...each, chosen: reply } : each);
      const { usual, rare } = form.interview;
      const interview = { ...form.interview, usual: replied(usual), rare: replied(rare) };
      this.form.value = { ...form, interview };
    }
    this.#expect(() => this.kernel.request("answer", { question: name, reply }), form);
  }

  drop(file: File): Promise<void> {
    return this.#expect(async () => {
      if (file.size > MOST_MEGABYTES * 1e6) throw new Error(TOO_LARGE);
      for (let start = 0; start < file.size || start === 0; start += PIECE_BYTES) {
        const piece = await base64Of(file.slice(start, start + PIECE_BYTES));
        await this.kernel.request("add_piece", { start, piece });
      }
      return await this.kernel.request("use_dropped", { file: file.name });
    });
  }

  async #expect(request: () => Promise<FormState>, ifRefused?: FormState): Promise<void> {
    this.waiting.value += 1;
    this.error.value = "";
    let form = ifRefused;
    try {
      form = await request();
    } catch (error) {
      this.error.value = messageOf(error);
    }
    this.waiting.value -= 1;
    // An earlier reply would put back a control that has been changed since.
    if (form && !this.waiting.value) this.form.value = form;
  }
}

async function base64Of(piece: Blob): Promise<string> {
  const bytes = new Uint8Array(await piece.arrayBuffer());
  return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
}
