import uuid

import pytest

from tests.faceting.indices import add_tenant_aliases, create, energy_documents


@pytest.fixture(scope="session")
def energy(client):
    """A three-shard index that no test changes, with the filtered aliases NAME-a and NAME-b."""
    name = f"test-energy-{uuid.uuid4().hex[:8]}"
    create(client, name, energy_documents(), shards=3)
    add_tenant_aliases(client, name)
    yield name
    client.request("DELETE", f"/{name}")
