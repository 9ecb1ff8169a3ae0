/** Every view of an audit, what it needs, and where the Explorer keeps it. */

import type { ComponentType } from "preact";
import type { Study } from "../core/counts/study.ts";
import { AdverseImpact } from "./adverse_impact.tsx";
import { Calibration } from "./calibration.tsx";
import { ConfusionTables } from "./confusion_tables.tsx";
import { Criteria } from "./criteria.tsx";
import { CutoffSweep } from "./cutoff_sweep.tsx";
import { Disparities } from "./disparities.tsx";
import { Exercise } from "./exercise.tsx";
import { ImpactReadout } from "./impact_readout.tsx";
import { LabelBias } from "./label_bias.tsx";
import { ModelComparison } from "./model_comparison.tsx";
import { People } from "./people.tsx";
import { RocCurves } from "./roc_curves.tsx";
import { ScoreDistribution } from "./score_distribution.tsx";
import { Strata } from "./strata.tsx";
import { TradeOff } from "./trade_off.tsx";

export const VIEWS: Record<string, [title: string, view: ComponentType]> = {
  ConfusionTables: ["Errors and impact", ConfusionTables as ComponentType],
  ImpactReadout: ["Impact", ImpactReadout],
  People: ["As 100 people", People],
  Disparities: ["By group", Disparities],
  Strata: ["Within strata", Strata],
  AdverseImpact: ["Adverse impact", AdverseImpact],
  Criteria: ["Verdicts", Criteria],
  Calibration: ["Calibration", Calibration],
  ScoreDistribution: ["Score distributions", ScoreDistribution],
  TradeOff: ["The trade-off", TradeOff],
  CutoffSweep: ["Every cutoff", CutoffSweep],
  RocCurves: ["ROC curves", RocCurves],
  ModelComparison: ["Other models", ModelComparison],
  LabelBias: ["Label bias", LabelBias],
  Exercise: ["Exercise", Exercise],
};

const QUESTIONS: [string, string[]][] = [
  ["Who is affected?", ["ConfusionTables", "People"]],
  ["How big is the gap?", ["Disparities", "Strata", "AdverseImpact"]],
  ["Which criteria hold?", ["Criteria", "Calibration", "ScoreDistribution"]],
  ["What could change?", ["TradeOff", "CutoffSweep", "RocCurves", "ModelComparison"]],
  ["Are labels right?", ["LabelBias"]],
];

/** Why this audit cannot have a view, if it cannot. */
export const whyNot = ({ about }: Study, view: string): string | undefined =>
  about.unsupported.find(([name]) => name === view)?.[1];

/** The Explorer's tabs, without the views that this audit cannot have. */
export function tabsFor(study: Study): [string, string[]][] {
  const leading = study.about.outcome === null ? "AdverseImpact" : undefined;
  return QUESTIONS.map(([question, views], index): [string, string[]] => [
    question,
    leading && index === 0
      ? [leading]
      : views.filter((view) => view !== leading && !whyNot(study, view)),
  ]).filter(([, views]) => views.length);
}
