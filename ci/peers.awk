# The table of peers.sh, from lines of "round tool metric value [peak]".

# Of values[1..count], which it sorts.
function median(values, count,    i, j, value) {
  for (i = 2; i <= count; ++i) {
    value = values[i]
    for (j = i; j > 1 && values[j - 1] > value; --j) values[j] = values[j - 1]
    values[j] = value
  }
  return (values[int((count + 1) / 2)] + values[int(count / 2) + 1]) / 2
}

$2 == "clgauge" {
  if (!($3 in listed)) metrics[++metricCount] = $3
  listed[$3] = 1
  if ($4 > ours[$3, $1] + 0) { ours[$3, $1] = $4; peak[$3, $1] = $5 }
}

$2 != "clgauge" && $4 > theirs[$3, $1] + 0 { theirs[$3, $1] = $4; bestPeer[$3, $1] = $2 }

END {
  line = "%-16s %10s %10s %-13s %6s %8s\n"
  printf line, "metric", "clgauge", "best peer", "", "ratio", "of peak"
  for (m = 1; m <= metricCount; ++m) {
    metric = metrics[m]
    paired = peaks = 0
    peer = ""
    for (round = 1; round <= rounds; ++round) {
      own[round] = ours[metric, round]
      if (peak[metric, round] > 0) shares[++peaks] = own[round] / peak[metric, round]
      if (theirs[metric, round] > 0) {
        other[++paired] = theirs[metric, round]
        ratios[paired] = own[round] / other[paired]
        winner = bestPeer[metric, round]
        if (++wins[metric, winner] > wins[metric, peer]) peer = winner
      }
    }
    printf line, metric, sprintf("%.1f", median(own, rounds)),
      paired ? sprintf("%.1f", median(other, paired)) : "-", peer,
      paired ? sprintf("%.3f", median(ratios, paired)) : "-",
      peaks ? sprintf("%.1f%%", 100 * median(shares, peaks)) : "-"
  }
}
