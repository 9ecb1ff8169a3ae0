/** `fw.explore` in a notebook: the form, or else the Explorer with its call under it. */

import type { AnyModel, RenderProps } from "@anywidget/types";
import { type Signal, signal } from "@preact/signals";
import { NEEDS_PYTHON } from "@python/widgets/form/widget.ts";
import { Notice } from "../components/frame/notices.tsx";
import { Call } from "../form/call.tsx";
import { Conversation } from "../form/conversation.ts";
import { Form } from "../form/form.tsx";
import { Messenger } from "../store/kernel.ts";
import { onKernelLost } from "./connection.ts";
import { mount } from "./mount.tsx";
import { hasKernel } from "./saved_state.ts";
import { mountView } from "./widget.ts";

export async function mountForm(props: RenderProps, link: AnyModel): Promise<void> {
  const { model, el, signal: closed } = props;
  const isLive = await hasKernel(link, model.get("_link"));
  if (closed.aborted) return;
  const conversation = isLive ? conversationOver(link, closed) : undefined;
  const isAsking = followed<boolean>(link, "is_asking");
  const code = followed<string>(link, "code");

  el.dataset.fwHolder = "";
  const above = el.appendChild(document.createElement("div"));
  // It takes the focus between the two screens, so that Tab leads to the first control of either.
  above.tabIndex = -1;
  above.style.outline = "none";
  const below = el.appendChild(document.createElement("div"));
  const Below = () => {
    if (!isAsking.value) return <Call code={code.value} conversation={conversation} />;
    return conversation ? <Form conversation={conversation} /> : <Notice>{NEEDS_PYTHON}</Notice>;
  };
  const unmount = mount(below, "Form", { options: signal({}), saveOptions() {} }, <Below />);

  let explorer: AbortController | undefined;
  const turn = async () => {
    // The button that was pressed is about to go, and would take the focus with it.
    const hadFocus = el.matches(":focus-within");
    explorer?.abort();
    if (link.get("is_asking")) {
      await conversation?.ask("form", {});
    } else {
      explorer = new AbortController();
      await mountView({ ...props, el: above, signal: explorer.signal }, link);
    }
    if (hadFocus) above.focus();
  };
  link.on("change:is_asking", turn);
  closed.addEventListener("abort", () => {
    explorer?.abort();
    unmount();
    [above, below].forEach((part) => part.remove());
  });
  void turn(); // Not awaited, since Python may be busy with later cells.
}

function conversationOver(link: AnyModel, closed: AbortSignal): Conversation {
  const messenger = new Messenger((message) => link.send(message));
  link.on("msg:custom", (response) => messenger.receive(response));
  onKernelLost(link, closed, () => messenger.abandon());
  return new Conversation(messenger);
}

function followed<T>(link: AnyModel, name: string): Signal<T> {
  const held = signal<T>(link.get(name));
  link.on(`change:${name}`, () => held.value = link.get(name));
  return held;
}
