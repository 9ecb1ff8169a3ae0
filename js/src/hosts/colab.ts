/** Colab gives each output a frame, and a widget manager, of its own. */
export const isColab = (): boolean =>
  (globalThis as { google?: { colab?: unknown } }).google?.colab !== undefined;
