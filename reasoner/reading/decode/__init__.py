"""BiNet's path decoder: the proposer that learns a team's wording in training."""
