/** Saving a report from the Explorer. */

import { useState } from "preact/hooks";
import { usePageOption, useStore } from "../../store/context.ts";
import type { Kernel } from "../../store/kernel.ts";
import { NumberBox, Row, TextBox } from "../controls/basic.tsx";
import { Notice } from "./notices.tsx";
import { SaveMenu } from "./save_menu.tsx";

export function ReportDrawer({ kernel }: { kernel: Kernel }) {
  const store = useStore();
  const floor = store.study.about.min_group_size;
  const [title, setTitle] = usePageOption("_report_title", "");
  const [author, setAuthor] = usePageOption("_report_author", "");
  const [least, setLeast] = usePageOption("_report_minimum", floor);
  const [warning, setWarning] = useState("");
  const make = async () => {
    const asked = { title, author, min_group_size: least, choices: store.choosers.made };
    const reply = await kernel.request("report", asked);
    setWarning(reply.warning);
    return reply.html;
  };
  return (
    <div class="fw-drawer fw-report-drawer">
      <p>
        One file to read, explore or print, with the findings, your notes and the evidence. It holds
        counts and no rows. Small counts can identify people, so set a minimum size: smaller groups
        are then left out, and smaller strata pooled.
      </p>
      <Row>
        <TextBox label="Title" value={title} onChange={setTitle} />
        <TextBox label="Author" name="Report's author" value={author} onChange={setAuthor} />
        <NumberBox
          label="Minimum group size"
          value={least}
          min={floor}
          onChange={(typed) => setLeast(Math.ceil(typed))}
        />
      </Row>
      <SaveMenu offers={[{ label: "Save the report", file: "report.html", make }]} />
      {warning && <Notice>{warning}</Notice>}
    </div>
  );
}
