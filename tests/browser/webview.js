// A stand-in for a host's frame and anywidget's models. Python's side of each is a real widget: see the test.

const models = new Map();

function modelOf(id, state) {
  const listeners = [];
  let unsaved = {};
  const emit = (event, ...values) =>
    listeners.filter(([name]) => name === event).forEach(([, listener]) => listener(...values));
  const update = (values) => {
    Object.assign(state, values);
    Object.keys(values).forEach((name) => emit(`change:${name}`));
  };
  const post = async (data) => {
    if (window.isDisconnected) throw new Error("The kernel is not connected.");
    for (const message of JSON.parse(await toPython(id, data))) {
      if (message.method === "custom") emit("msg:custom", message.content);
      else update(message.state);
    }
  };
  return {
    get: (name) => state[name],
    set(name, value) {
      unsaved[name] = value;
      update({ [name]: value });
    },
    save_changes() {
      post({ method: "update", state: unsaved });
      unsaved = {};
    },
    on: (event, listener) => listeners.push([event, listener]),
    // As in Colab, the caller is not given the promise.
    send: (content) => void post({ method: "custom", content }),
  };
}

window.violations = [];
addEventListener("securitypolicyviolation", (event) => violations.push(event.blockedURI));

// VS Code hands the editor every key that reaches the frame's window, handled or not.
window.keysForEditor = [];
addEventListener("keydown", (event) => {
  const { key, ctrlKey } = event;
  if (!["Control", "Meta", "Shift", "Alt"].includes(key)) keysForEditor.push(key);
  if (!ctrlKey) return;
  // It runs the cell, goes to another one, or takes the key from the browser to act on it itself.
  if (key === "Enter") outputs.forEach((output) => output.remove());
  if (["Home", "End", "ArrowUp", "ArrowDown"].includes(key)) document.activeElement.blur();
  if (["s", "z", "y"].includes(key)) event.preventDefault();
});

// If a click leaves the focus outside its output, the editor soon gives it to the first control.
addEventListener("click", (event) => {
  const output = outputs.find((each) => event.composedPath().includes(each));
  setTimeout(() => {
    if (!output || output.contains(document.activeElement)) return;
    output.querySelector("button, input, select, textarea")?.focus();
  });
});

// Its outputs are taken off the page when they are cleared or scroll away. No signal is aborted.
window.outputs = [];

window.showWidget = async (viewId, widgets) => {
  for (const { id, state } of widgets) if (!models.has(id)) models.set(id, modelOf(id, state));
  const el = document.querySelector(".cell-output-ipywidget-background")
    .appendChild(document.createElement("div"));
  outputs.push(el);
  const model = models.get(viewId);
  const source = new Blob([model.get("_esm")], { type: "text/javascript" });
  const { default: widget } = await import(URL.createObjectURL(source));
  await widget.render({
    model,
    el,
    signal: new AbortController().signal,
    // An older marimo or anywidget gives no host.
    host: window.isTooOld ? undefined : { getModel: async (reference) => models.get(reference.replace("anywidget:", "")) },
  });
};

try {
  new Function("");
  window.canEval = true;
} catch {
  window.canEval = false;
}
