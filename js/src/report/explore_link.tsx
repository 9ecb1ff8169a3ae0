/** From a section of the report to the same thing in the Explorer. */

export function ExploreLink({ onClick }: { onClick(): void }) {
  const go = () => {
    onClick();
    const explorer = document.getElementById("explore");
    explorer?.querySelector<HTMLElement>("[role=tabpanel]")?.focus({ preventScroll: true });
    explorer?.scrollIntoView();
  };
  return (
    <div class="fw-tools">
      <button type="button" class="fw-link" onClick={go}>Explore this</button>
    </div>
  );
}
