import pytest


@pytest.fixture(params=["native", "python"])
def scanner(request, monkeypatch):
    """Run the test once with each scanner."""
    if request.param == "native":
        pytest.importorskip("mrcore.formats.rowxml._scan", reason="the C scanner is not built")
    monkeypatch.setenv("MRCORE_SCANNER", request.param)
