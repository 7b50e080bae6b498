import torch

from engine.nn.spatial_gate import SpatialGate


def test_the_days_inputs_open_and_shut_the_gate():
    gate = SpatialGate(inputs=1, factors=1, embedding=1)
    state = {"embed.weight": [[2.0]], "embed.bias": [0.0], "gate.weight": [[50.0, 0.0]], "gate.bias": [0.0]}
    gate.load_state_dict({name: torch.tensor(values) for name, values in state.items()})
    fused = gate(torch.tensor([[-1.0], [0.0], [1.0]]), torch.full((3, 1), 3.0))
    torch.testing.assert_close(fused, torch.tensor([[-1.0, 0], [0, 3], [1, 6]]))
