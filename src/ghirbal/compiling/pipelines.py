"""Optimise each kernel once, and its subroutines only as parts of it.

Numba optimises every function three times and makes machine code of it, and does all that again in each
function that calls it. The private methods replaced here are those of `numba.core.codegen`.
"""

from typing import Any

from llvmlite import binding as llvm
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler


class _KernelLibrary(JITCodeLibrary):
    unrolls = False

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._final_module.data_layout

    def _optimize_final_module(self) -> None:
        options = llvm.create_pipeline_tuning_options(speed_level=3)
        options.loop_vectorization = True
        options.loop_unrolling = options.loop_interleaving = self.unrolls
        builder = llvm.create_pass_builder(self._codegen._tm, options)
        passes = builder.getModulePassManager()
        passes.add_refprune_pass()
        passes.run(self._final_module, builder)


class _SubroutineLibrary(_KernelLibrary):
    def _optimize_final_module(self) -> None:
        """Keep a copy for callers to link, and leave nothing to make machine code of."""
        self._shared_module = self._final_module.clone()
        _set_linkage(self._shared_module, "linkonce_odr")
        _set_linkage(self._final_module, "available_externally")


def _set_linkage(module: Any, linkage: str) -> None:
    for function in module.functions:
        if not function.is_declaration:
            function.linkage = linkage


class KernelCompiler(Compiler):
    library_class = _KernelLibrary

    def define_pipelines(self) -> Any:
        state = self.state
        state.library = self.library_class(state.targetctx.codegen(), state.func_id.func_qualname)
        state.library.enable_object_caching()
        # Only long sums gain by it. Loops over a word's letters get slower, to compile and to run.
        state.library.unrolls = bool(state.flags.fastmath)
        return super().define_pipelines()


class SubroutineCompiler(KernelCompiler):
    library_class = _SubroutineLibrary
