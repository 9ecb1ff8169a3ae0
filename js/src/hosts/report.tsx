/** The Explorer for a reader with no Python, with what is needed to judge and print it. */

import { DataTable } from "../components/data_table.tsx";
import { toleranceText } from "../components/marks.tsx";
import { useStore } from "../store/context.ts";
import { count } from "../text/numbers.ts";
import { confidenceLevel, exclusions, filters, rule } from "../text/sentences.ts";
import { Explorer } from "../views/explorer.tsx";

export function Report() {
  const store = useStore();
  const comparison = store.settled.value;
  const { entries } = store.notes.value;
  const facts = [
    ["Rule", `${rule(comparison)}. ${filters(comparison)}`],
    ["Outcome", comparison.about.outcome ?? "None was given, so there are only selection figures."],
    ["Left out", exclusions(comparison) || "No rows."],
    [
      "Intervals",
      `${
        confidenceLevel(comparison)
      }: Wilson for a rate, Newcombe for a difference, Katz for a ratio, DeLong for AUC, ` +
      "Welch for Δ, and seeded resampling for the other metrics. Findings, subgroups and ratios to " +
      "the highest rate allow for every comparison made; other views do so only where they say it." +
      (comparison.about.weighted ? " Weights enter through an effective sample size." : ""),
    ],
    [
      "Verdicts",
      `A ratio is within tolerance when its whole interval lies in ${toleranceText(comparison)}.`,
    ],
    ["Contents", "Counts by group, stratum, outcome and score. No rows."],
    ["Made with", `fairwidgets ${comparison.about.version}`],
  ];
  return (
    <>
      <Explorer />
      {entries.length > 0 && (
        <section class="fw-printed">
          <h2>Notes</h2>
          <ol>
            {entries.map(({ id, text, author, figures }) => (
              <li key={id}>
                {text} <small>{[figures.rule, author].filter(Boolean).join(" · ")}</small>
              </li>
            ))}
          </ol>
        </section>
      )}
      <section class="fw-method">
        <h2>Method</h2>
        <dl>
          {facts.map(([term, text]) => (
            <div key={term}>
              <dt>{term}</dt>
              <dd>{text}</dd>
            </div>
          ))}
        </dl>
        <DataTable
          label="Group sizes"
          table={{
            columns: [["Group"], ["People", count]],
            rows: comparison.groups.map((g) => [g.label, comparison.pool(g).people]),
          }}
        />
      </section>
    </>
  );
}
