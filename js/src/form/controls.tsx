/** The native control for each kind of question. */

import type { FormQuestion } from "@python/types.ts";
import { useState } from "preact/hooks";
import { leaveOnWheel } from "../components/controls/focus.ts";

interface Props {
  question: FormQuestion;
  /** The id of the hint and the complaints that go with it. */
  describedBy: string;
  onReply(reply: string[]): void;
}

export function Control(props: Props) {
  const Kind = {
    menu: OneMenu,
    menus: Menus,
    buttons: Buttons,
    ticks: Ticks,
    number: Box,
    text: Box,
  }[props.question.control];
  return <Kind {...props} />;
}

function OneMenu({ question, describedBy, onReply }: Props) {
  const [chosen = ""] = question.chosen;
  const menu = { question, describedBy, name: question.text, blank: question.blank, chosen };
  return <Menu {...menu} onChoose={(key) => onReply(key ? [key] : [])} />;
}

/** A menu for each column that is chosen, and a quiet one for the next. */
function Menus({ question, describedBy, onReply }: Props) {
  const { chosen, text, blank } = question;
  const canAdd = chosen.length < question.choices.length;
  return (
    <>
      {(canAdd ? [...chosen, ""] : chosen).map((key, place) => (
        <Menu
          key={place}
          question={question}
          describedBy={describedBy}
          name={place ? `${text} Column ${place + 1}` : text}
          blank={place && !key ? "+ another" : blank}
          chosen={key}
          isQuiet={place > 0 && !key}
          onChoose={(now) => onReply([...new Set(chosen.toSpliced(place, 1, now))].filter(Boolean))}
        />
      ))}
    </>
  );
}

interface MenuProps extends Omit<Props, "onReply"> {
  name: string;
  blank: string;
  chosen: string;
  isQuiet?: boolean;
  onChoose(key: string): void;
}

function Menu({ question, describedBy, name, blank, chosen, isQuiet, onChoose }: MenuProps) {
  const sections = [...new Set(question.choices.map(({ section }) => section))];
  const optionsOf = (wanted: string) =>
    question.choices.filter(({ section }) => section === wanted).map(({ key, label }) => (
      <option key={key} value={key}>{label}</option>
    ));
  return (
    <select
      class={isQuiet ? "quiet" : undefined}
      aria-label={name}
      aria-describedby={describedBy}
      value={chosen}
      onChange={(event) => onChoose(event.currentTarget.value)}
    >
      {blank && <option value="">{blank}</option>}
      {sections.map((section) =>
        section
          ? <optgroup key={section} label={section}>{optionsOf(section)}</optgroup>
          : optionsOf(section)
      )}
    </select>
  );
}

function Buttons({ question, describedBy, onReply }: Props) {
  return (
    <div class="either" role="group" aria-label={question.text} aria-describedby={describedBy}>
      {question.choices.map(({ key, label }) => (
        <button
          type="button"
          key={key}
          aria-pressed={question.chosen.includes(key)}
          onClick={() => onReply([key])}
        >
          {label}
        </button>
      ))}
    </div>
  );
}

function Ticks({ question, describedBy, onReply }: Props) {
  const { chosen } = question;
  const toggle = (key: string) =>
    onReply(chosen.includes(key) ? chosen.filter((each) => each !== key) : [...chosen, key]);
  return (
    <div class="fw-row" role="group" aria-label={question.text} aria-describedby={describedBy}>
      {question.choices.map(({ key, label }) => (
        <label class="fw-field" key={key}>
          <input type="checkbox" checked={chosen.includes(key)} onChange={() => toggle(key)} />
          {label}
        </label>
      ))}
    </div>
  );
}

/** Keeps what is being typed to itself, and hands it over on Enter or on leaving. */
function Box({ question, describedBy, onReply }: Props) {
  const [draft, setDraft] = useState<string | null>(null);
  const shared = {
    "aria-label": question.text,
    "aria-describedby": describedBy,
    placeholder: question.blank,
    value: draft ?? question.chosen[0] ?? "",
    onInput: (event: Event) => setDraft((event.currentTarget as HTMLInputElement).value),
    onChange: (event: Event) => {
      onReply([(event.currentTarget as HTMLInputElement).value]);
      setDraft(null);
    },
  };
  if (question.control === "text") return <input type="text" {...shared} />;
  return <input type="number" step="any" {...shared} onWheel={leaveOnWheel} />;
}
