"""The protocols of docs/validation.md, through the public workflows with default settings."""

import pytest

from tests.validation import protocols


@pytest.mark.parametrize("protocol", protocols.PROTOCOLS, ids=lambda protocol: protocol.__name__)
def test_protocol_meets_its_target(protocol, data, tmp_path):
    results = list(protocol(data, tmp_path))
    assert results
    assert [result for result in results if not result.met] == []
