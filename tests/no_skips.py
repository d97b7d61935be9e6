"""`--no-skips` makes a skipped test fail, so that CI cannot pass by leaving tests out.

The real data is not part of the project. Where all of it is absent, its tests may still be skipped.
"""

import pytest

from tests.support import NO_REAL_DATA


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="fail a test instead of skipping it")


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_runtest_makereport(item):
    return refusing_a_skip((yield), item.config)


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_make_collect_report(collector):
    """A whole module is skipped while it is collected."""
    return refusing_a_skip((yield), collector.config)


def refusing_a_skip(report, config):
    expected_failure = hasattr(report, "wasxfail")  # which pytest reports as a skip too
    if report.skipped and config.getoption("--no-skips") and not expected_failure:
        _, _, reason = report.longrepr
        if NO_REAL_DATA not in reason:
            report.outcome, report.longrepr = "failed", f"{reason} (refused by --no-skips)"
    return report
