"""Every stored format, and its migration steps from version 1 on. A released step never changes."""

from engine.core.language.phrases import phrase
from engine.records.migration import Format, Plain


def _verbatim(sentence: str) -> Plain:
    return {"code": "verbatim", "values": {"text": sentence}}


def _card_2(card: Plain) -> None:
    card["remarks"] = [_verbatim(remark) for remark in card["remarks"]]
    for score in card["scores"]:
        score["held_out"] = _verbatim(score["held_out"]) if score["held_out"] else None


def _model_2(model: Plain) -> None:
    _card_2(model["card"])


def _model_3(model: Plain) -> None:
    renamed = {"judge": "classifier", "order_judge": "order_classifier", "line_judge": "line_classifier"}
    for old, new in (renamed | {"habits": "traits"}).items():
        if old in model:
            model[new] = model.pop(old)


def _history_2(rows: Plain) -> None:
    for row in rows["models"]:
        _card_2(row["card"])
    for row in rows["diagnoses"]:
        body = row["body"]
        row["finding"] = body["findings"] = _findings_2(body.pop("finding"), body)
        body["remarks"] = [_verbatim(remark) for remark in body["remarks"]]
        if body["evidence"]:
            _evidence_2(body["evidence"])
        if opinion := body["opinion"]:
            opinion["doubt"] = _verbatim(opinion["doubt"]) if opinion["doubt"] else None


def _findings_2(old: Plain, body: Plain) -> Plain:
    lines = body["evidence"] or {"faults": []}
    clear = [each["location"] for each in lines["faults"] if each["strength"] == "clear"]
    places = clear if old["location"] == "combined" and len(clear) > 1 else filter(None, [old["location"]])
    evidence = "model" if not clear else "both" if old["label"] else "lines"
    reason = _verbatim(old["reason"])
    if old["verdict"] == "error" and ": " in old["reason"]:
        file, cause = old["reason"].split(": ", 1)
        reason = {"code": "unreadable", "values": {"file": file, "cause": cause}}
    return {
        "verdict": old["verdict"],
        "reasons": [reason],
        "actions": [_verbatim(old["action"])],
        "faults": [{"location": place, "evidence": evidence} for place in places],
        "label": old["label"],
        "confidence": old["confidence"],
    }


def _evidence_2(evidence: Plain) -> None:
    places, location = evidence.pop("faults"), evidence.pop("location")
    clear = [each["location"] for each in places if each["strength"] == "clear"]
    evidence |= {
        "named": clear or list(filter(None, [location])),
        "margin": 0.0,  # version 1 did not store it
        "notices": [_verbatim(evidence.pop("sentence"))],
        "channel": 0,
        "places": places,
    }
    for each in places:
        each["place"] = each.pop("location")
        for line in each["lines"]:
            # A name may be "BPFI", "3 × BPFI − 1 × shaft", or "4 × BSF", which is the second harmonic.
            multiple = int(line["name"].split()[0]) if line["name"][0].isdecimal() else 1
            line["harmonic"] = multiple // 2 if each["place"] == "element" else multiple
            line["side"] = ("+" in line["name"]) - ("−" in line["name"])


def _ledger_2(handled: Plain) -> None:
    for point in handled["points"]:
        point["problem"] = _verbatim(point["problem"]) if point["problem"] else None


def _ledger_3(handled: Plain) -> None:
    handled["stamp"] = [*handled["stamp"], 0]


def _limits_2(limits: Plain) -> None:
    limits["full_bands"] = True


def _defaults_added(content: Plain) -> None:
    """Change nothing. The version rises so that an older release cannot save over the added fields."""


# A model's steps get the "model" object of model.json, in which each array is given by its name.
MODEL = Format(phrase("model"), (_model_2, _model_3))
# The history's steps get one row at a time: see history_upgrade.py. Version 4 also added tables.
HISTORY = Format(phrase("history"), (_history_2, _defaults_added, _defaults_added))
# A manifest's steps get one row's text, keyed by column.
MANIFEST = Format(phrase("manifest"))
PROFILE = Format(phrase("bench"), (_defaults_added, _defaults_added))
BEARING = Format(phrase("bearing"))
SESSION = Format(phrase("work in progress"))
TREND_CHOICES = Format(phrase("choice of trend settings"), (_defaults_added,))
TREND_LEDGER = Format(phrase("record of a watched file"), (_ledger_2, _ledger_3))
TREND_MEASURED = Format(phrase("record of a measured run"))
TREND_ANNOUNCED = Format(phrase("record of alarm commands"))
LETTERHEAD = Format(phrase("letterhead"), (_defaults_added,))
LIMITS = Format(phrase("set of noise limits"), (_limits_2,))
MODEL_LIST = Format(phrase("list of models"))
BACKUP = Format(phrase("backup"))
