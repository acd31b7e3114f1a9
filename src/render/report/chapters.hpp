#pragma once

#include "render/html/page.hpp"
#include "render/report/review.hpp"

// The report's parts. Each has its own file, and has no body where the runs give it nothing to say.
namespace clgauge {

Section devicesChapter(const Review& review);
Section fleetChapter(const Review& review);
Section trendChapter(const Review& review);
Section headlinesChapter(const Review& review);
Section ownKernelsChapter(const Review& review);
Section ratiosChapter(const Review& review);
Section memoryChapter(const Review& review);
Section enduranceChapter(const Review& review);
std::vector<Section> familyChapters(const Review& review);
Section instructionsChapter(const Review& review);
Section accuracyChapter(const Review& review);
Section caveatsChapter(const Review& review);
Section tablesChapter(const Review& review);

// Whether the memory chapter draws that metric's curve, which its family's then leaves out.
bool isMemoryCurve(const Review& review, const std::string& metric);

// Whether that metric is the launch or the build of a user's kernel, which have their own chapter.
bool isOwnKernel(const Review& review, const std::string& metric);

// How many rows ended each way.
Html tallyOf(const Review& review);

}  // namespace clgauge
