from tests.faceting.conftest import energy as energy
