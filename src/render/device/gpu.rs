use std::collections::HashMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::ThreadId;

use crate::Error;

pub const NO_ADAPTER: &str = if cfg!(target_os = "linux") {
    "no graphics adapter was found. Install your GPU's Vulkan driver, or Mesa's software one: \
    on Debian and Ubuntu, `sudo apt-get install mesa-vulkan-drivers libvulkan1`"
} else {
    "no graphics adapter was found. Install or update your GPU's driver"
};

#[derive(Clone)]
pub struct Gpu {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub adapter: wgpu::AdapterInfo,
    faults: Arc<Mutex<Faults>>,
}

#[derive(Default)]
struct Faults {
    /// After this, the device does nothing more.
    loss: Option<String>,
    /// The first error of each thread since it last checked. It spoils that thread's picture, and nothing else.
    errors: HashMap<ThreadId, String>,
}

fn lock(faults: &Mutex<Faults>) -> MutexGuard<'_, Faults> {
    faults.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The innermost cause says it best.
fn in_words(error: &wgpu::Error) -> String {
    let causes = std::iter::successors(Some(error as &dyn std::error::Error), |error| error.source());
    match error {
        wgpu::Error::OutOfMemory { .. } => "it is out of memory".to_owned(),
        _ => causes.last().map(ToString::to_string).unwrap_or_default(),
    }
}

/// The one descriptor for the editor, the commands and the tests.
pub fn device_descriptor(adapter: &wgpu::Adapter) -> wgpu::DeviceDescriptor<'static> {
    let offered = adapter.limits();
    wgpu::DeviceDescriptor {
        label: Some("stencilfoot"),
        required_features: wgpu::Features::DEPTH32FLOAT_STENCIL8
            | (adapter.features() & wgpu::Features::TIMESTAMP_QUERY),
        required_limits: wgpu::Limits {
            max_buffer_size: offered.max_buffer_size,
            max_storage_buffer_binding_size: offered.max_storage_buffer_binding_size,
            ..wgpu::Limits::default().using_resolution(offered)
        },
        ..Default::default()
    }
}

pub fn instance_descriptor() -> wgpu::InstanceDescriptor {
    // OpenGL has neither the depth format nor the compute passes. Validation layers stay off unless asked for.
    let plain = wgpu::InstanceDescriptor::new_without_display_handle();
    wgpu::InstanceDescriptor { backends: wgpu::Backends::PRIMARY, flags: wgpu::InstanceFlags::empty(), ..plain }
        .with_env()
}

impl Gpu {
    pub fn headless() -> Result<Self, Error> {
        let instance = wgpu::Instance::new(instance_descriptor());
        let power_preference = wgpu::PowerPreference::from_env().unwrap_or(wgpu::PowerPreference::HighPerformance);
        let options = wgpu::RequestAdapterOptions { power_preference, ..Default::default() };
        let adapter = pollster::block_on(instance.request_adapter(&options)).map_err(|_| Error::new(NO_ADAPTER))?;
        let (device, queue) = pollster::block_on(adapter.request_device(&device_descriptor(&adapter)))
            .map_err(|cause| Error::new(format!("{} cannot be used: {cause}", adapter.get_info().name)))?;
        Ok(Self::new(device, queue, adapter.get_info()))
    }

    pub fn new(device: wgpu::Device, queue: wgpu::Queue, adapter: wgpu::AdapterInfo) -> Self {
        log::info!("drawing with {} ({:?}, {} {})", adapter.name, adapter.backend, adapter.driver, adapter.driver_info);
        let faults = Arc::<Mutex<Faults>>::default();
        let (for_loss, for_errors) = (faults.clone(), faults.clone());
        device.set_device_lost_callback(move |_, cause| {
            log::error!("the device was lost. {cause}");
            lock(&for_loss).loss = Some(cause);
        });
        device.on_uncaptured_error(Arc::new(move |error| {
            log::error!("{error}");
            lock(&for_errors).errors.entry(std::thread::current().id()).or_insert_with(|| in_words(&error));
        }));
        Self { device, queue, adapter, faults }
    }

    pub fn is_lost(&self) -> bool {
        lock(&self.faults).loss.is_some()
    }

    /// Reports a loss for good, and any other error of this thread's once.
    pub fn check(&self) -> Result<(), Error> {
        let (error, name) = (lock(&self.faults).errors.remove(&std::thread::current().id()), &self.adapter.name);
        // An error can be the first sign of a loss, which wgpu tells of only when it is polled.
        if error.is_some() && !self.is_lost() {
            self.finish();
        }
        match (error, &lock(&self.faults).loss) {
            (_, Some(cause)) => Err(Error::new(format!("the GPU ({name}) was lost: {cause}"))),
            (Some(cause), None) => Err(Error::new(format!("the GPU ({name}) could not draw the picture: {cause}"))),
            (None, None) => Ok(()),
        }
    }

    /// For what may be too large. If that fails, it says why, and nothing else is spoilt.
    pub fn attempt<T>(&self, make: impl FnOnce() -> T) -> Result<T, String> {
        let [invalid, full] = [wgpu::ErrorFilter::Validation, wgpu::ErrorFilter::OutOfMemory]
            .map(|filter| self.device.push_error_scope(filter));
        let made = make();
        let errors = [full, invalid].map(|scope| pollster::block_on(scope.pop()));
        errors.iter().flatten().next().map_or(Ok(made), |error| Err(in_words(error)))
    }

    pub fn wait(&self) -> Result<(), Error> {
        self.check()?;
        let is_finished = self.finish();
        self.check()?;
        is_finished.then_some(()).ok_or_else(|| Error::new("the GPU did not finish"))
    }

    fn finish(&self) -> bool {
        // wgpu panics if the device is lost during the wait.
        let waited = catch_unwind(AssertUnwindSafe(|| self.device.poll(wgpu::PollType::wait_indefinitely())));
        matches!(waited, Ok(Ok(_)))
    }

    pub fn is_software(&self) -> bool {
        self.adapter.device_type == wgpu::DeviceType::Cpu
    }

    pub fn buffer(&self, label: &str, usage: wgpu::BufferUsages, size: u64) -> wgpu::Buffer {
        let usage = usage | wgpu::BufferUsages::COPY_DST;
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some(label),
            size,
            usage,
            mapped_at_creation: false,
        })
    }

    pub fn filled_buffer<T: bytemuck::Pod>(&self, label: &str, usage: wgpu::BufferUsages, items: &[T]) -> wgpu::Buffer {
        let buffer = self.buffer(label, usage, size_of_val(items).max(4) as u64);
        self.queue.write_buffer(&buffer, 0, bytemuck::cast_slice(items));
        buffer
    }

    pub fn encoder(&self, label: &str) -> wgpu::CommandEncoder {
        self.device.create_command_encoder(&wgpu::CommandEncoderDescriptor { label: Some(label) })
    }

    /// Runs `copy` into a buffer of `size` bytes and gives them back.
    pub fn download(
        &self,
        size: u64,
        copy: impl FnOnce(&mut wgpu::CommandEncoder, &wgpu::Buffer),
    ) -> Result<Vec<u8>, Error> {
        let (buffer, mut encoder) =
            (self.buffer("download", wgpu::BufferUsages::MAP_READ, size), self.encoder("download"));
        copy(&mut encoder, &buffer);
        self.queue.submit([encoder.finish()]);
        self.check()?;
        buffer.map_async(wgpu::MapMode::Read, .., drop);
        self.wait()?;
        Ok(buffer
            .get_mapped_range(..)
            .map_err(|cause| Error::new(format!("the GPU gave no picture: {cause}")))?
            .to_vec())
    }
}
