// Compiles OpenCL C with ROCm's compiler library, as its OpenCL driver does, which needs no AMD card.
// Usage: node rocm-compile.cjs PATH-OF-KOFFI SOURCE [OPTION...]
const [koffi, file, ...options] = process.argv.slice(2);
const comgr = require(koffi).load('libamd_comgr.so.2');
const source = require('node:fs').readFileSync(file);

// From amd_comgr.h.
const [SOURCE, OPENCL_1_2] = [1, 1];
const [ADD_PRECOMPILED_HEADERS, COMPILE_SOURCE_TO_BC] = [1, 2];

/** Every function of the library returns 0 for success. */
function call(name, types, ...values) {
  const status = comgr.func(`int amd_comgr_${name}(${types})`)(...values);
  if (status !== 0) throw new Error(`amd_comgr_${name} gave ${status}.`);
}

function create(name, ...kind) {
  const handle = [0];
  call(`create_${name}`, [...kind.map(() => 'int'), '_Out_ uint64_t *'].join(), ...kind, handle);
  return handle[0];
}

const [data, info] = [create('data', SOURCE), create('action_info')];
let inputs = create('data_set');
call('set_data', 'uint64_t, size_t, void *', data, source.length, source);
call('set_data_name', 'uint64_t, str', data, 'source.cl');
call('data_set_add', 'uint64_t, uint64_t', inputs, data);
call('action_info_set_language', 'uint64_t, int', info, OPENCL_1_2);
call('action_info_set_isa_name', 'uint64_t, str', info, 'amdgcn-amd-amdhsa--gfx1030');
call('action_info_set_option_list', 'uint64_t, const char **, size_t', info, options, options.length);
for (const action of [ADD_PRECOMPILED_HEADERS, COMPILE_SOURCE_TO_BC]) {
  const outputs = create('data_set');
  call('do_action', 'int, uint64_t, uint64_t, uint64_t', action, info, inputs, outputs);
  inputs = outputs;
}
