// The part of OpenCL 1.2 that the engine calls, bound through the system's loader.
import koffi from 'koffi';
import { Failure } from '../../core/failure.js';

/** A platform, device, context, queue, buffer, program, kernel or event. */
export type Handle = bigint;

const LOADERS: Partial<Record<NodeJS.Platform, string>> = {
  win32: 'OpenCL.dll',
  darwin: '/System/Library/Frameworks/OpenCL.framework/OpenCL',
};

/** The types of CL/cl.h that the prototypes use. Each object is a pointer, and so is a callback. */
const TYPEDEFS = {
  int32_t: ['cl_int'],
  uint32_t: ['cl_uint', 'cl_bool', 'cl_info'],
  uint64_t: ['cl_bitfield'],
  'void *': [
    ...['cl_platform_id', 'cl_device_id', 'cl_context', 'cl_command_queue', 'cl_mem', 'cl_program', 'cl_kernel'],
    ...['cl_event', 'cl_callback'],
  ],
};

const PROTOTYPES = [
  'cl_int clGetPlatformIDs(cl_uint capacity, cl_platform_id *platforms, cl_uint *count)',
  'cl_int clGetPlatformInfo(cl_platform_id, cl_info name, size_t capacity, void *value, size_t *size)',
  'cl_int clGetDeviceIDs(cl_platform_id, cl_bitfield type, cl_uint capacity, cl_device_id *devices, cl_uint *count)',
  'cl_int clGetDeviceInfo(cl_device_id, cl_info name, size_t capacity, void *value, size_t *size)',
  `cl_context clCreateContext(const intptr_t *properties, cl_uint count, const cl_device_id *devices,
    cl_callback notify, void *data, cl_int *status)`,
  'cl_command_queue clCreateCommandQueue(cl_context, cl_device_id, cl_bitfield properties, cl_int *status)',
  'cl_mem clCreateBuffer(cl_context, cl_bitfield flags, size_t size, void *content, cl_int *status)',
  `cl_program clCreateProgramWithSource(cl_context, cl_uint count, const char **texts, const size_t *lengths,
    cl_int *status)`,
  `cl_program clCreateProgramWithBinary(cl_context, cl_uint count, const cl_device_id *devices, const size_t *lengths,
    const void **binaries, cl_int *statuses, cl_int *status)`,
  `cl_int clBuildProgram(cl_program, cl_uint count, const cl_device_id *devices, const char *options,
    cl_callback notify, void *data)`,
  'cl_int clGetProgramInfo(cl_program, cl_info name, size_t capacity, void *value, size_t *size)',
  'cl_int clGetProgramBuildInfo(cl_program, cl_device_id, cl_info name, size_t capacity, void *value, size_t *size)',
  'cl_kernel clCreateKernel(cl_program, const char *name, cl_int *status)',
  'cl_int clGetKernelWorkGroupInfo(cl_kernel, cl_device_id, cl_info name, size_t capacity, void *value, size_t *size)',
  'cl_int clSetKernelArg(cl_kernel, cl_uint index, size_t size, const void *value)',
  `cl_int clEnqueueNDRangeKernel(cl_command_queue, cl_kernel, cl_uint dimensions, const size_t *offset,
    const size_t *threads, const size_t *group_size, cl_uint wait_count, const cl_event *waits, cl_event *event)`,
  `cl_int clEnqueueReadBuffer(cl_command_queue, cl_mem, cl_bool blocking, size_t offset, size_t size, void *into,
    cl_uint wait_count, const cl_event *waits, cl_event *event)`,
  `cl_int clEnqueueWriteBuffer(cl_command_queue, cl_mem, cl_bool blocking, size_t offset, size_t size, const void *from,
    cl_uint wait_count, const cl_event *waits, cl_event *event)`,
  'cl_int clFlush(cl_command_queue)',
  'cl_int clGetEventInfo(cl_event, cl_info name, size_t capacity, void *value, size_t *size)',
  'cl_int clGetEventProfilingInfo(cl_event, cl_info name, size_t capacity, void *value, size_t *size)',
  'cl_int clReleaseEvent(cl_event)',
  'cl_int clReleaseKernel(cl_kernel)',
  'cl_int clReleaseProgram(cl_program)',
  'cl_int clReleaseMemObject(cl_mem)',
  'cl_int clReleaseCommandQueue(cl_command_queue)',
  'cl_int clReleaseContext(cl_context)',
] as const;

type NameIn<Prototype> = Prototype extends `${string} ${infer Name}(${string}` ? Name : never;
type Name = NameIn<(typeof PROTOTYPES)[number]>;
/** These return a new object, and the others a status. */
type Creator = Extract<Name, `clCreate${string}`>;
type Argument = Handle | number | string | string[] | ArrayBufferView | null;
type Bound = Record<Name, (...args: Argument[]) => number | Handle>;

const ERROR_NAMES: Record<number, string> = {
  [-2]: 'the device is not available',
  [-3]: 'the driver has no compiler',
  [-4]: 'out of device memory',
  [-5]: 'out of device resources',
  [-6]: 'out of host memory',
};

export class OpenClError extends Failure {
  constructor(
    what: string,
    readonly code: number,
  ) {
    super(`OpenCL failed in ${what}: ${ERROR_NAMES[code] ?? 'error'} (${code}).`);
  }
}

let bound: Bound | undefined;

/** Loads the loader. It throws on a system that has none. */
export function loadOpenCl(): Bound {
  if (bound) return bound;
  // Drivers run their compilers on the caller's stack, and overflow koffi's default.
  koffi.config({ ...koffi.config(), sync_stack_size: 8 << 20, async_stack_size: 8 << 20 });
  const library = koffi.load(LOADERS[process.platform] ?? 'libOpenCL.so.1');
  for (const [type, names] of Object.entries(TYPEDEFS)) for (const name of names) koffi.alias(name, type);
  // The calling convention matters only on 32-bit Windows.
  const functions = PROTOTYPES.map((prototype) => [
    prototype.split(/[ (]/)[1],
    library.func(prototype.replace(' ', ' __stdcall ')),
  ]);
  bound = Object.fromEntries(functions) as Bound;
  return bound;
}

/** Calls a function that returns a status, and throws unless that is success. */
export function call(name: Exclude<Name, Creator>, ...args: Argument[]): void {
  const code = Number(loadOpenCl()[name](...args));
  if (code !== 0) throw new OpenClError(name, code);
}

/** Calls a function that returns a new object. Its last parameter, the status, is added here. */
export function create(name: Creator, ...args: Argument[]): Handle {
  const code = new Int32Array(1);
  const handle = loadOpenCl()[name](...args, code);
  if (code[0]) throw new OpenClError(name, code[0]);
  return BigInt(handle);
}

type InfoCall = Extract<Name, `${string}Info`>;

export function infoBytes(name: InfoCall, ...subject: Argument[]): Buffer {
  const size = new BigUint64Array(1);
  call(name, ...subject, 0, null, size);
  const bytes = Buffer.alloc(Number(size[0]));
  if (bytes.length > 0) call(name, ...subject, bytes.length, bytes, null);
  return bytes;
}

export const infoText = (name: InfoCall, ...subject: Argument[]): string =>
  infoBytes(name, ...subject)
    .toString()
    .replace(/\p{Cc}+/gu, ' ')
    .trim();

/** An unsigned value of 32 or 64 bits. Hosts are little-endian, so either reads the same. */
export function infoNumber(name: InfoCall, ...subject: Argument[]): bigint {
  const value = new BigUint64Array(1);
  call(name, ...subject, 8, value, null);
  return value[0] ?? 0n;
}

export const addressOf = (bytes: Buffer): BigUint64Array => BigUint64Array.of(koffi.address(bytes));

/** The constants of CL/cl.h and CL/cl_ext.h, without their `CL_`. */
export const CL = {
  PLATFORM_NAME: 0x0902,
  DEVICE_TYPE_CPU: 2,
  DEVICE_TYPE_GPU: 4,
  DEVICE_TYPE_ALL: 0xffffffff,
  DEVICE_TYPE: 0x1000,
  DEVICE_MAX_COMPUTE_UNITS: 0x1002,
  DEVICE_MAX_WORK_GROUP_SIZE: 0x1004,
  DEVICE_MAX_CLOCK_FREQUENCY: 0x100c,
  DEVICE_MAX_MEM_ALLOC_SIZE: 0x1010,
  DEVICE_GLOBAL_MEM_SIZE: 0x101f,
  DEVICE_LOCAL_MEM_SIZE: 0x1023,
  DEVICE_ENDIAN_LITTLE: 0x1026,
  DEVICE_AVAILABLE: 0x1027,
  DEVICE_COMPILER_AVAILABLE: 0x1028,
  DEVICE_NAME: 0x102b,
  DEVICE_VENDOR: 0x102c,
  DRIVER_VERSION: 0x102d,
  DEVICE_PROFILE: 0x102e,
  DEVICE_EXTENSIONS: 0x1030,
  DEVICE_OPENCL_C_VERSION: 0x103d,
  DEVICE_UUID_KHR: 0x106a,
  DEVICE_COMPUTE_CAPABILITY_MAJOR_NV: 0x4000,
  QUEUE_PROFILING_ENABLE: 2,
  MEM_READ_WRITE: 1,
  MEM_COPY_HOST_PTR: 32,
  PROGRAM_BINARY_SIZES: 0x1165,
  PROGRAM_BINARIES: 0x1166,
  PROGRAM_BUILD_LOG: 0x1183,
  KERNEL_LOCAL_MEM_SIZE: 0x11b2,
  EVENT_COMMAND_EXECUTION_STATUS: 0x11d3,
  PROFILING_COMMAND_QUEUED: 0x1280,
  PROFILING_COMMAND_START: 0x1282,
  PROFILING_COMMAND_END: 0x1283,
  COMPLETE: 0,
  OUT_OF_RESOURCES: -5,
  BUILD_PROGRAM_FAILURE: -11,
  INVALID_WORK_GROUP_SIZE: -54,
} as const;
