import { deepStrictEqual as equal, match, notEqual, ok, rejects } from "node:assert";
import type { About, Layout, State } from "@python/types.ts";
import { Comparison } from "../core/comparison.ts";
import { Study } from "../core/counts/study.ts";
import { Messenger } from "./kernel.ts";
import { Store } from "./store.ts";

const STATE = {
  model: "s",
  cutoffs: [["s", 1]],
  group_by: ["g"],
  groups: null,
  reference: ["a"],
  focus: ["b"],
  group_cutoffs: [],
  where: [],
  cutoffs_chosen: ["s"],
  metric_chosen: true,
  metric: "fpr",
  policy: { kind: "function", name: "<lambda>" },
  confidence: 0.95,
  selection: null,
} as unknown as State;
const NO_NOTES = { file: null, entries: [], error: "" };
const current = (state: State) => ({ state, extra_counts: [], penalties: [] });
const at = (cutoff: number) => ({ cutoffs: [["s", cutoff]] as State["cutoffs"] });
const inEachPart = <T>(arrays: T) => ({ negatives: arrays, positives: arrays });
const NO_MOMENTS = inEachPart({ mean: [], variance: [] });
const settle = () => new Promise((resolve) => setTimeout(resolve));

/** Two groups, with one person of each outcome at each of the scores 1, 2 and 3. */
function study(): Study {
  const slice = (offset: number, length: number) => ({ type: "uint8", offset, length });
  const model = {
    name: "s",
    stops: [0, 1, 2, 3],
    complete: true,
    steps: inEachPart({ people: slice(2, 6) }),
    moments: inEachPart({ mean: slice(0, 0), variance: slice(0, 0) }),
    up_to_median: inEachPart({ people: slice(0, 0) }),
  };
  const labels = ["a", "b"];
  const names = labels.map((name) => ({ value: name, name, phrase: name, part: "adjective" }));
  const layout = {
    groups: [{ name: "g", labels, names, unknown: [] }],
    covariates: [],
    buckets: slice(0, 2),
    models: [model],
  } as unknown as Layout;
  const about = { metrics: [{ name: "fpr" }], defaults: STATE } as About;
  return new Study(about, layout, Uint8Array.of(0, 1, ...Array(6).fill(1)).buffer);
}

function connected() {
  const sent: Record<string, string>[] = [];
  const kernel = new Messenger((message) => sent.push(message as Record<string, string>));
  return { sent, kernel, store: new Store(study(), current(STATE), NO_NOTES, kernel) };
}

Deno.test("a drag shows at once, and only its release is sent", () => {
  const { store, sent } = connected();
  store.drag(at(2));
  equal([store.now.value.shared, store.settled.value.shared, sent.length], [2, 1, 0]);
  store.commit(at(3));
  equal(sent, [{ type: "set", patch: at(3), id: sent[0].id }]);
});

Deno.test("a late reply to an earlier change does not pull the slider back", async () => {
  const { store, sent, kernel } = connected();
  store.commit(at(2));
  store.commit(at(3));
  store.receive(current({ ...STATE, ...at(2) }), NO_NOTES);
  kernel.receive({ id: sent[0].id, reply: {} });
  await settle();
  equal(store.now.value.shared, 3);
});

Deno.test("a refused change is undone, with the reason", async () => {
  const { store, sent, kernel } = connected();
  store.commit(at(2));
  kernel.receive({ id: sent[0].id, error: "No." });
  await settle();
  equal([store.now.value.shared, store.error.value], [1, "No."]);
});

Deno.test("a change is undone if the host's send throws, or its promise fails", async () => {
  const throws = () => {
    throw new Error("closed");
  };
  for (const send of [throws, () => Promise.reject(new Error("closed"))]) {
    const store = new Store(study(), current(STATE), NO_NOTES, new Messenger(send));
    store.commit(at(2));
    await settle();
    equal(store.now.value.shared, 1);
    match(store.error.value, /lost its kernel/);
  }
});

Deno.test("only what has had no response is asked again", () => {
  const { store, sent, kernel } = connected();
  store.commit(at(2));
  store.commit(at(3));
  kernel.receive({ id: sent[0].id, reply: {} });
  kernel.askAgain();
  equal(sent.slice(2), [sent[1]]);
});

Deno.test("a change that this page cannot show is not sent", () => {
  const { store, sent } = connected();
  store.commit({ reference: ["nobody"] });
  match(store.error.value, /no group nobody/);
  equal([store.now.value.reference.label, sent], ["a", []]);
});

Deno.test("with no kernel a change takes effect, with all that follows from it", () => {
  const store = new Store(study(), current(STATE), NO_NOTES);
  store.commit({ selection: [["a"], "fp"] });
  store.commit({ groups: [["b"]] });
  const { reference, selection } = store.now.value.state;
  equal([reference, selection], [["b"], null]);
});

Deno.test("when the kernel goes, whatever waits for it is rejected", async () => {
  const { store, kernel } = connected();
  const report = kernel.request("restore", { note: "1" });
  store.commit(at(2));
  kernel.abandon();
  await rejects(report, /lost its kernel/);
  await settle();
  match(store.error.value, /lost its kernel/);
  equal(store.now.value.shared, 1);
});

Deno.test("an answer is asked for once, and outlasts the cutoff unless it follows it", async () => {
  const { store, sent, kernel } = connected();
  const askBoth =
    () => [store.ask("auc", {}), store.ask("adjusted", { metric: "fpr", covariates: [] })];
  equal(askBoth(), [undefined, undefined]);
  const reply = { rows: [], warning: "" };
  for (const { id } of sent) kernel.receive({ id, reply });
  await settle();
  equal([askBoth(), sent.length], [[reply, reply], 2]);
  store.commit(at(2));
  equal(askBoth(), [reply, undefined]);
});

Deno.test("a failure is shown, and is not kept as the answer", async () => {
  const { store, sent, kernel } = connected();
  store.ask("auc", {});
  kernel.receive({ id: sent[0].id, error: "Out of memory." });
  await settle();
  equal([store.ask("auc", {}), sent.length], [{ error: "Out of memory." }, 1]);
  store.commit(at(2));
  equal(store.ask("auc", {}), undefined);
  equal(sent.map(({ type }) => type), ["auc", "set", "auc"]);
});

Deno.test("a field that no question has heard of is in every key", () => {
  const { store, sent } = connected();
  for (const period of ["May", "June"]) {
    store.receive(current({ ...STATE, period } as State), NO_NOTES);
    store.ask("auc", {});
  }
  equal(sent.length, 2);
});

Deno.test("two functions of one name have different keys, unless the policy is ignored", () => {
  const withHighestPenalty = (highest: number) =>
    new Comparison(study(), {
      ...current(STATE),
      penalties: [{
        name: "<lambda>",
        has_code: true,
        model: "s",
        range: [0, highest],
        moments: NO_MOMENTS,
      }],
    });
  const [first, second] = [1, 2].map(withHighestPenalty);
  notEqual(first.keyIgnoring([]), second.keyIgnoring([]));
  equal(first.keyIgnoring(["policy"]), second.keyIgnoring(["policy"]));
});

Deno.test("what is cached outlasts a drag, and is made without sight of the cutoff", () => {
  const { store } = connected();
  const seen = () => store.now.value.cached(["seen"], ({ shared, focus }) => ({ shared, focus }));
  store.drag(at(2));
  const first = seen();
  store.drag(at(3));
  ok(seen() === first);
  equal(first.shared, 1);
  store.commit({ reference: ["b"], focus: ["a"] });
  equal([first.focus.label, seen().focus.label], ["b", "a"]);
});
