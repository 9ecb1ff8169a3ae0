/** What people read for a group and for its members, from the names that Python gave each level. */

import * as wording from "@python/core/counts/names.ts";
import type { LevelName } from "@python/types.ts";

/** Not `fill`, which lies in a layer above. */
const filled = (text: string, blanks: Record<string, string>): string =>
  text.replace(/\{(\w+)\}/g, (_, name: string) => blanks[name]);

export const groupName = (levels: readonly LevelName[]): string =>
  levels.map(({ name }) => name).join(wording.CROSSED);

/** Such as "Black applicants with in_a = 1". `people` is the user's noun, or empty. */
export function membersName(levels: readonly LevelName[], people: string): string {
  const group = levels.filter(({ part }) => part !== "condition")
    .map(({ phrase }) => phrase).join(wording.CROSSED);
  let members = people || wording.SOME_GROUP;
  if (levels.some(({ part }) => part === "noun")) members = group;
  else if (group) {
    members = filled(people ? wording.MEMBERS : wording.MEMBERS_UNNAMED, { group, people });
  }
  const conditions = levels.filter(({ part }) => part === "condition")
    .map(({ phrase }) => phrase).join(" and ");
  return conditions ? filled(wording.MEMBERS_WITH, { members, conditions }) : members;
}

/** A name for a list: in quotes, if it could be read as two. */
export const quoted = (name: string, ends: string = wording.ENDS_A_NAME): string =>
  new RegExp(ends).test(name) ? filled(wording.QUOTED, { name }) : name;

/** For a level that the study lacks, as a note that was written on other data may hold. */
export function absentLevel(column: string, value: string): LevelName {
  const name = filled(wording.WITH_COLUMN, { column, value });
  return { value, name, phrase: name, part: "condition" };
}
