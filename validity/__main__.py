"""Run the simulations whose setting holds the given text, or all, and print a Markdown table."""

import sys

from validity.claims import CLAIMS


def main(wanted: str = "") -> int:
    print("| Simulation | Event | Rate | Target |\n|---|---|---|---|")
    misses = 0
    for claim in CLAIMS:
        if wanted not in claim.setting:
            continue
        setting = f"{claim.setting} ({claim.runs:,} runs)"
        for event, rate in claim.rates(claim.runs).items():
            target = claim.targets[event]
            is_met = target.is_met(rate, claim.runs)
            misses += not is_met
            print(
                f"| {setting} | {event} | {rate:.1%} | {target}{'' if is_met else ': MISSED'} |",
                flush=True,
            )
            setting = ""
    return int(misses > 0)


sys.exit(main(*sys.argv[1:]))
