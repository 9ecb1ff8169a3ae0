/** Headings, each with its text beside it. */

export const Entries = ({ entries }: { entries: [string, string][] }) => (
  <dl>
    {entries.map(([term, text]) => (
      <div key={term}>
        <dt>{term}</dt>
        <dd>{text}</dd>
      </div>
    ))}
  </dl>
);
