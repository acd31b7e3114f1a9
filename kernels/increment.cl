kernel FIXED_GROUP void increment(global uint* word) { *word += 1; }
