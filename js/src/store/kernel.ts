/** Python, where there is one. What may be asked of it is the table in widgets/requests.py. */

import type { Current, Requests } from "@python/types.ts";
import { randomId } from "../notes/entries.ts";

export type RequestName = keyof Requests;
export type Arguments<Name extends RequestName> = Requests[Name]["arguments"];
export type Reply<Name extends RequestName> = Requests[Name]["reply"];

export interface Kernel {
  /** Rejects with the reason if Python refuses, or goes away. */
  request<Name extends RequestName>(name: Name, given: Arguments<Name>): Promise<Reply<Name>>;
}

export interface Response {
  id: string;
  reply?: unknown;
  error?: string;
  current?: Current;
}

const LOST = "This view has lost its kernel. Run its cell again.";

interface Waiting {
  message: object;
  resolve(reply: unknown): void;
  reject(why: Error): void;
}

/** Pairs requests with their responses, over a host's one-way messages. */
export class Messenger implements Kernel {
  readonly #waiting = new Map<string, Waiting>();

  /** Some hosts' `send` throws when it fails, and some return a promise. */
  constructor(readonly send: (message: object) => unknown) {}

  request<Name extends RequestName>(name: Name, given: Arguments<Name>): Promise<Reply<Name>> {
    const id = randomId();
    return new Promise<unknown>((resolve, reject) => {
      const waiting = { message: { ...given, type: name, id }, resolve, reject };
      this.#waiting.set(id, waiting);
      this.#post(id, waiting);
    }) as Promise<Reply<Name>>;
  }

  /** For when responses can no longer come back the way that their requests went. */
  askAgain(): void {
    for (const [id, waiting] of this.#waiting) this.#post(id, waiting);
  }

  async #post(id: string, { message, reject }: Waiting): Promise<void> {
    try {
      await this.send(message);
    } catch (cause) {
      this.#waiting.delete(id);
      reject(new Error(LOST, { cause }));
    }
  }

  /** False for a response to another page, or for one that has been heard already. */
  receive({ id, reply, error }: Response): boolean {
    const waiting = this.#waiting.get(id);
    if (error) waiting?.reject(new Error(error));
    else waiting?.resolve(reply);
    return this.#waiting.delete(id);
  }

  /** The kernel has gone, so no response will come to what was asked of it. */
  abandon(): void {
    for (const { reject } of this.#waiting.values()) reject(new Error(LOST));
    this.#waiting.clear();
  }
}

export const messageOf = (error: unknown): string =>
  error instanceof Error ? error.message : String(error);
