"""Notes for the tests of the method."""

from datetime import date, timedelta

TODAY = date.today().isoformat()


def days_ago(days):
    return (date.today() - timedelta(days)).isoformat()


def slip(zk_id, body="", **properties):
    lines = "".join(f"{key}: {value}\n" for key, value in properties.items())
    return f"---\ntype: permanent\nzk_id: {zk_id}\n{lines}---\n{body}"


def slips(*ids):
    return {f"3-Permanent/N{number}.md": slip(zk_id) for number, zk_id in enumerate(ids)}


def permanent(vault, title, **arguments):
    given = {"claim": "A claim.", "elaboration": "More.", "confidence": "low"} | arguments
    return vault.call("zk_permanent", title=title, **given)
