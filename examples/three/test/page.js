// The half of the comparison that runs in the browser.

import * as THREE from "three";
import { EXRLoader } from "three/addons/loaders/EXRLoader.js";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

import { sightFrom } from "../hiding.js";
import { readLevel } from "../level.js";
import { drawLevel } from "../stencil.js";

const renderer = new THREE.WebGLRenderer({ stencil: true });

/** Makes every surface show its depth along the view axis, and every background 0. @param {import("../level.js").Level} level */
function showDepth(level) {
  for (const holder of [level, ...level.portals]) holder.background = "#000000";
  for (const { mesh } of level.rooms.flatMap((room) => room.parts)) {
    mesh.material.onBeforeCompile = (shader) => {
      const vertex = shader.vertexShader.replace("#include <fog_vertex>", "seenDepth = -mvPosition.z;");
      const fragment = shader.fragmentShader.replace("#include <dithering_fragment>", "gl_FragColor = vec4(seenDepth);");
      [shader.vertexShader, shader.fragmentShader] = [vertex, fragment].map((text) => `varying float seenDepth;\n${text}`);
    };
  }
}

/** @param {number[][]} eyes */
export async function sights(eyes) {
  const level = readLevel(await new GLTFLoader().loadAsync("/files/level.glb"));
  return eyes.map((eye) => {
    const { states, hidden } = sightFrom(level, new THREE.Vector3().fromArray(eye));
    return { states: Object.fromEntries(states), hidden: [...hidden].sort() };
  });
}

/** Counts the pixels whose depth differs from Stencilfoot's. @param {{name: string, time: number}} shot */
export async function compareDepth({ name, time }) {
  const read = (/** @type {string} */ pass) => new EXRLoader().setDataType(THREE.FloatType).loadAsync(`/files/${pass}.exr`);
  const [depth, stencil] = (await Promise.all([read("depth"), read("stencil")])).map(({ image }) => image);
  const gltf = await new GLTFLoader().loadAsync("/files/level.glb");
  const level = readLevel(gltf);
  const camera = /** @type {THREE.Camera} */ (gltf.cameras.find((lens) => lens.userData.name === `${name} lens`));
  const mixer = new THREE.AnimationMixer(gltf.scene);
  gltf.animations.forEach((clip) => mixer.clipAction(clip).play());
  mixer.setTime(time);
  if (camera instanceof THREE.PerspectiveCamera) {
    Object.assign(camera, { aspect: depth.width / depth.height, far: 1000 }).updateProjectionMatrix();
  }

  showDepth(level);
  const target = new THREE.WebGLRenderTarget(depth.width, depth.height, { type: THREE.FloatType, stencilBuffer: true });
  renderer.setRenderTarget(target);
  const { hidden, opacities } = sightFrom(level, camera.getWorldPosition(new THREE.Vector3()));
  drawLevel(renderer, level, camera, hidden, opacities);
  const seen = new Float32Array(4 * depth.width * depth.height);
  renderer.readRenderTargetPixels(target, 0, 0, depth.width, depth.height, seen);

  // The two dithers differ, so only how many pixels they cover can agree.
  if ([...opacities.values()].some((opacity) => opacity % 1)) {
    const covered = (/** @type {ArrayLike<number>} */ data) => Array.from(data).filter((value, at) => at % 4 === 0 && value > 0).length;
    const all = covered(/** @type {Float32Array} */ (depth.data));
    return { dissolving: { all, wrong: Math.abs(covered(seen) - all) } };
  }
  const counts = { picture: { all: 0, wrong: 0 }, holes: { all: 0, wrong: 0 }, soft: { all: 0, wrong: 0 }, windows: { all: 0, wrong: 0 } };
  for (let red = 0; red < seen.length; red += 4) {
    const [expected, mark] = [Number(depth.data?.[red]), Number(stencil.data?.[red])];
    // The two rasterisers snap vertices to different fractions of a pixel, which shows on surfaces seen edge-on.
    const slopes = [-4, 4].map((row) => Math.abs(Number(depth.data?.[red + row * depth.width]) - expected) || 0);
    // Soft prints share a mesh in the export, so their edges and crumbs are not those of the picture.
    const allowed = 0.002 + 0.001 * expected + Math.min(...slopes) / 4 + (mark & 2 ? 0.012 + Math.min(...slopes) : 0);
    const isWrong = !(Math.abs(seen[red] - expected) <= allowed);
    for (const count of [counts.picture, mark & 1 && counts.holes, mark & 2 && counts.soft, mark < 0xf0 && counts.windows]) {
      if (count) Object.assign(count, { all: count.all + 1, wrong: count.wrong + Number(isWrong) });
    }
  }
  return counts;
}

/** Its brightness, less the finest and the broadest detail. @param {HTMLCanvasElement | ImageBitmap} picture */
function detailOf(picture) {
  const { width, height } = picture;
  const [fine, broad] = [3, 24].map((radius) => {
    const context = /** @type {OffscreenCanvasRenderingContext2D} */ (new OffscreenCanvas(width, height).getContext("2d"));
    context.filter = `grayscale(1) blur(${radius}px)`;
    context.drawImage(picture, 0, 0);
    return context.getImageData(0, 0, width, height).data.filter((_, at) => at % 4 === 0);
  });
  return Array.from(fine, (value, at) => value - broad[at]);
}

/** Draws the level in its own sun, and gives that picture and its correlation with Stencilfoot's. */
export async function compareDecals() {
  const ours = await createImageBitmap(await (await fetch("/files/ours.png")).blob());
  const gltf = await new GLTFLoader().loadAsync("/files/level.glb");
  const camera = Object.assign(/** @type {THREE.PerspectiveCamera} */ (gltf.cameras[0]), { aspect: ours.width / ours.height });
  camera.updateProjectionMatrix();
  const sun = new THREE.DirectionalLight(0xfff3e0, 2.5);
  sun.position.set(-6.1, 6.7, 4.3);
  renderer.setSize(ours.width, ours.height);
  renderer.render(new THREE.Scene().add(gltf.scene, sun, new THREE.HemisphereLight(0xc4d8ff, 0x807a70, 1.3)), camera);
  const [here, there] = [ours, renderer.domElement].map(detailOf);
  const dot = (/** @type {number[]} */ a, /** @type {number[]} */ b) => a.reduce((sum, value, at) => sum + value * b[at], 0);
  return { likeness: dot(here, there) / Math.sqrt(dot(here, here) * dot(there, there)), png: renderer.domElement.toDataURL() };
}
