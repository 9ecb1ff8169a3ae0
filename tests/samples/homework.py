"""An assignment with one part of every kind."""

import fairwidgets as fw

KEY = 0.448468


def homework(audit):
    return fw.Assignment(
        [
            fw.Exercise(audit, "Bring the FPR gap under 2 points.", hints=["Raise one."]),
            {"question": "What was the higher FPR?", "answer": KEY, "tolerance": 0.005},
            {
                "question": "Who bears a false positive?",
                "choices": ["The court", "The defendant"],
                "answer": "The defendant",
            },
            fw.Simulator(),
            "Which criterion would <b>you</b> keep?",
        ],
        title="Week 3",
    )
