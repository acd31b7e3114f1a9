# One metric's line in the table of peers.sh, from lines of "round tool value [peak]".

# Of values[1..count], which it sorts.
function median(values, count,    i, j, value) {
  for (i = 2; i <= count; ++i) {
    value = values[i]
    for (j = i; j > 1 && values[j - 1] > value; --j) values[j] = values[j - 1]
    values[j] = value
  }
  return (values[int((count + 1) / 2)] + values[int(count / 2) + 1]) / 2
}

$2 == "clgauge" && $3 > ours[$1] + 0 { ours[$1] = $3; peak[$1] = $4 }

$2 != "clgauge" && $3 > theirs[$1] + 0 { theirs[$1] = $3; bestPeer[$1] = $2 }

END {
  for (round = 1; round <= rounds; ++round) {
    if (peak[round] > 0) shares[++peaks] = ours[round] / peak[round]
    if (theirs[round] > 0) {
      other[++paired] = theirs[round]
      ratios[paired] = ours[round] / theirs[round]
      if (++wins[bestPeer[round]] > wins[peer]) peer = bestPeer[round]
    }
  }
  printf line, metric, sprintf("%.1f", median(ours, rounds)),
    paired ? sprintf("%.1f", median(other, paired)) : "-", peer,
    paired ? sprintf("%.3f", median(ratios, paired)) : "-",
    peaks ? sprintf("%.1f%%", 100 * median(shares, peaks)) : "-"
}
