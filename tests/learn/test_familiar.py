import networkx as nx

import emp_core as emp
from emp_core.learn.familiar import Familiar


def test_a_graph_well_past_the_training_sizes_is_flagged_however_varied_they_are():
    varied = [
        nx.path_graph(2),
        nx.star_graph(22),
        nx.complete_graph(8),
        nx.cycle_graph(12),
        nx.path_graph(23),
    ]
    familiar = Familiar.of(emp.Dataset.from_networkx(varied), ["degree"])
    notes = familiar.differences(emp.Dataset.from_networkx([nx.path_graph(25), nx.path_graph(33)]))
    assert notes == ["", "Its number of nodes is 33, and in training it was 2 to 23."]
