"""Follow a message's advice as a user would: by pasting from it."""

import ast
import re
import warnings

import pandas as pd
import pytest

import fairwidgets as fw


def refusal(data, **arguments):
    with pytest.raises(fw.InputError) as caught:
        fw.Audit(data, **arguments)
    return caught.value


def with_warning(match, data, **arguments):
    """The audit, and the one warning that it gave."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        audit = fw.Audit(data, **arguments)
    [warning] = [each.message for each in caught if each.category is fw.DataWarning]
    assert re.search(match, str(warning)), warning
    return audit, warning


def advised(complaint, keyword, data=None):
    """The value that a message gives for a keyword: the longest code after its first mention."""
    for rest in re.split(rf"\b{keyword}=", str(complaint))[1:]:
        text = re.split(r"\. |, (?:and|or|where) ", rest)[0]
        for end in range(len(text), 0, -1):
            code = text[:end]
            if code[-1] not in ".," and _is_code(code):
                return eval(code, {"data": data})
    raise AssertionError(f"No {keyword}= to paste in: {complaint}")


def _is_code(text):
    try:
        tree = ast.parse(text, mode="eval")
    except SyntaxError:
        return False
    return all(node.id == "data" for node in ast.walk(tree) if isinstance(node, ast.Name))


def recoded(complaint, data):
    """The data, after the line that a message ends with."""
    data = data.copy()
    [line] = re.findall(r"data\[[^\]]+\] = .*", str(complaint))
    exec(line, {"data": data, "pd": pd})
    return data


def remedied(complaint, label, arguments):
    [remedy] = [each for each in complaint.remedies if re.search(label, each.label)]
    return arguments | dict(remedy.arguments)


def rates(audit):
    return audit.metrics()["selection_rate"].tolist()


def ratios(audit):
    return audit.adverse_impact()["impact_ratio"].round(3).dropna().to_dict()
