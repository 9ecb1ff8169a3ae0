import { useMemo } from "preact/hooks";
import { Chart } from "../components/chart.tsx";
import { Row, Segmented } from "../components/controls.tsx";
import { DataTable } from "../components/data_table.tsx";
import { useLines } from "../components/lines.tsx";
import { Legend } from "../components/marks.tsx";
import { Panel } from "../components/panel.tsx";
import { gaps } from "../core/results/disparities.ts";
import { fixed, percent } from "../text/numbers.ts";
import { thin } from "../core/arrays.ts";
import { value } from "../core/metrics.ts";
import { level, metricLead } from "../text/sentences.ts";
import type { Group } from "../core/counts/study.ts";
import type { Table } from "../text/table.ts";
import { useAuc, useNow, useOption } from "../store/context.ts";
import { DRAWN_STOPS } from "./cutoff_sweep.tsx";

const CHANCE = [{ x: 0, y: 0 }, { x: 1, y: 1 }];
const NOTHING: object[] = [];

export function RocCurves() {
  const [comparison, auc] = [useNow(), useAuc()];
  const [groups, choice] = useLines();
  const [curve, setCurve] = useOption("curve", "roc");
  const [across, up] = (curve === "roc" ? ["fpr", "tpr"] : ["tpr", "ppv"]).map((name) =>
    comparison.study.metric(name)
  );
  const rows = useMemo(
    () =>
      groups.flatMap((group) =>
        thin(comparison.scale.stops, DRAWN_STOPS).map((stop, order) => {
          const cells = comparison.pool(group).counts(stop).weight;
          return { group: group.label, order, x: value(across, cells), y: value(up, cells) };
        })
      ),
    [comparison.scope, groups, curve],
  );
  const points = groups.map((group) => {
    const [x, y] = [across, up].map(({ name }) => comparison.rate(name, group));
    return {
      group: group.label,
      x,
      y,
      tip: `${group.label} at ${comparison.cutoff(group)}: ${percent(x)}, ${percent(y)}`,
    };
  });
  const table = (of: Group[]): Table => ({
    columns: [["Group"], ["AUC", fixed(3)], ["Low", fixed(3)], ["High", fixed(3)], [
      across.name.toUpperCase(),
      percent,
    ], [up.name.toUpperCase(), percent]],
    rows: gaps(comparison, "auc", of, auc).map(({ group, value: { value, low, high } }) => [
      group.label,
      ...[value, low, high, comparison.rate(across.name, group), comparison.rate(up.name, group)],
    ]),
  });
  const error = Math.max(...groups.map((group) => auc(group).error || 0));
  return (
    <Panel
      name="RocCurves"
      lead={metricLead(comparison, "auc", gaps(comparison, "auc", comparison.pair, auc))}
      table={() => table(comparison.groups)}
      hasChart
    >
      <Row>
        <Segmented
          label="Curve"
          value={curve}
          choices={[["roc", "ROC"], ["precision_recall", "Precision and recall"]]}
          onChange={setCurve}
        />
        {choice}
      </Row>
      <div class="fw-split">
        <div>
          <Legend series={groups} line />
          <Chart
            template="curves"
            label={`${up.title} against ${across.title}`}
            series={groups}
            blanks={{
              x_title: across.title,
              y_title: up.title,
              x_domain: [0, 1],
              x_format: ".0%",
              height: 320,
            }}
            data={{ rows, points, guide: curve === "roc" ? CHANCE : NOTHING }}
          />
        </div>
        <div>
          <DataTable table={table(groups)} label="AUC and the operating point" />
          <p class="fw-small">
            Marks are the cutoff in force. Low and high bound DeLong's {level(comparison)} interval.
            {error > 0 && ` AUC is approximate, within ${error.toPrecision(1)}.`}
          </p>
        </div>
      </div>
    </Panel>
  );
}
