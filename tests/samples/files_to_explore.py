"""Files that a newcomer might give `fw.explore`, with figures that can be checked by hand."""

import pandas as pd

import fairwidgets as fw

# For each gender, how many were hired and how many applied.
HIRES = {"Female": (40, 200), "Male": (90, 300), "Unknown": (18, 20)}


def hires():
    rows = [
        (gender, "Hired" if place < hired else "Rejected")
        for gender, (hired, applied) in HIRES.items()
        for place in range(applied)
    ]
    frame = pd.DataFrame(rows, columns=["Gender", "Decision"])
    frame.insert(0, "Applicant name", [f"Applicant {number:03}" for number in frame.index])
    return frame


def compas_file(folder):
    fw.datasets.compas().to_csv(path := folder / "compas.csv", index=False)
    return path


def hires_file(folder):
    hires().to_csv(path := folder / "hires.csv", sep=";", index=False)
    return path


def loans_workbook(folder):
    """The first 400 German loans are one year's, and the other 600 the next one's."""
    loans = fw.datasets.german_credit()
    with pd.ExcelWriter(path := folder / "loans.xlsx") as workbook:
        loans[:400].to_excel(workbook, sheet_name="2023", index=False)
        loans[400:].to_excel(workbook, sheet_name="2024", index=False)
    return path
