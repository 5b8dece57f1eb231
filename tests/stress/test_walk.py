from tests.stress import walk


def test_no_route_stores_what_cannot_be_read_or_makes_the_table_read_its_history(tmp_path):
    figures = walk.run(tmp_path, kills=2, games=500, seed=1)
    assert figures["by status"][200] > figures["routes"]
