"""Prints one line that adds up the JUnit reports named on the command line."""

import sys
from collections import Counter
from xml.etree import ElementTree


def outcome(case: ElementTree.Element) -> str:
    if case.find("failure") is not None or case.find("error") is not None:
        return "failed"
    skip = case.find("skipped")
    if skip is None:
        return "passed"
    # CTest also files a program that it could not start under "skipped".
    never_started = case.get("status") == "notrun" and "SKIP_" not in skip.get("message", "")
    return "failed" if never_started else "skipped"


def count(report: str) -> Counter[str]:
    try:
        return Counter(map(outcome, ElementTree.parse(report).iter("testcase")))
    except (OSError, ElementTree.ParseError) as error:
        print(f"{report}: the tests did not finish: {error}", file=sys.stderr)
        return Counter(failed=1)


if __name__ == "__main__":
    total = sum(map(count, sys.argv[1:]), Counter[str]())
    print(f"{total['passed']} passed, {total['failed']} failed, {total['skipped']} skipped")
