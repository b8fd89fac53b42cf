kernel void flip(global int *out) {
  local int slots[128];
  slots[get_local_id(0)] = get_local_id(0);
  out[get_local_id(0)] = slots[127 - get_local_id(0)];
}

kernel void column(global int *out) {
  local int tile[64][32];
  tile[get_local_id(0)][0] = 1;
}

kernel void decrement(global float *out) {
  atomic_fetch_sub(out, 1.0f);
}
