import type { Route } from '../app/route';
import { navigate } from '../app/router';

export function reviewRoute(id: string): Partial<Route> {
  return { screen: 'review', params: { review: id } };
}

export function openReview(id: string): void {
  navigate(reviewRoute(id));
}
