"""A group and a stratum that a minimum size must withhold, and a search of any file for them."""

import base64
import contextlib
import gzip
import io
import re
import zipfile

import numpy as np
import pandas as pd

import fairwidgets as fw

SECRETS = ["Zanzibar", "Quarry"]


def planted_audit(**settings):
    rng = np.random.default_rng(6)
    team = np.repeat(["north", "south", "Zanzibar"], [500, 400, 7])
    site = np.where(
        np.arange(len(team)) % 60 == 0,
        "Quarry",
        rng.choice(["town", "farm"], len(team), p=[0.7, 0.3]),
    )
    risk = rng.beta(2, 2, len(team))
    data = pd.DataFrame(
        {"risk": risk, "y": rng.random(len(team)) < risk, "team": team, "site": site}
    )
    return fw.Audit(
        data,
        score="risk",
        outcome="y",
        group="team",
        covariates="site",
        favorable=False,
        **settings,
    )


def secrets_in(content):
    """In the bytes themselves, or in anything that is packed in them."""
    return sorted(
        {secret for layer in _layers(content) for secret in SECRETS if secret.encode() in layer}
    )


def _layers(content):
    yield content
    if content.startswith(b"\x1f\x8b"):
        yield gzip.decompress(content)
    elif content.startswith(b"PK"):
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            yield from map(archive.read, archive.namelist())
    else:
        for packed in re.findall(rb"[A-Za-z0-9+/]{40,}=*", content):
            with contextlib.suppress(ValueError):
                yield from _layers(base64.b64decode(packed))
