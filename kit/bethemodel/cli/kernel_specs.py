"""Making sure that the lessons run in the Python that has the kit."""

from ipykernel.kernelspec import KERNEL_NAME, RESOURCES, get_kernel_dict
from jupyter_client.kernelspec import KernelSpec, KernelSpecManager


class OwnPythonKernelSpecManager(KernelSpecManager):
    """Jupyter's list of kernels, in which `python3` is this Python, whatever a kernel.json of that name says."""

    def get_kernel_spec(self, kernel_name: str) -> KernelSpec:
        """Return how to start a kernel. Ours does not run PYTHONSTARTUP, which is written for another Python."""
        if kernel_name.lower() != KERNEL_NAME:
            return super().get_kernel_spec(kernel_name)
        fields = get_kernel_dict(extra_arguments=["--IPKernelApp.exec_PYTHONSTARTUP=False"])
        return KernelSpec(resource_dir=RESOURCES, **fields)
