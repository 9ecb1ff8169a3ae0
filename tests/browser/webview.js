// A stand-in for anywidget's models. Python's side of each is a real widget: see the test.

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
    send: (content) => post({ method: "custom", content }),
  };
}

window.violations = [];
addEventListener("securitypolicyviolation", (event) => violations.push(event.blockedURI));

window.showWidget = async (viewId, widgets) => {
  for (const { id, state } of widgets) models.set(id, modelOf(id, state));
  const model = models.get(viewId);
  const source = new Blob([model.get("_esm")], { type: "text/javascript" });
  const { default: widget } = await import(URL.createObjectURL(source));
  await widget.render({
    model,
    el: document.querySelector(".cell-output-ipywidget-background > div"),
    signal: new AbortController().signal,
    host: { getModel: async (reference) => models.get(reference.replace("anywidget:", "")) },
  });
};

try {
  new Function("");
  window.canEval = true;
} catch {
  window.canEval = false;
}
